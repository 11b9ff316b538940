package io.namedlocks.spring.recipes;

import io.namedlocks.spring.NamedLock;
import org.springframework.cache.annotation.Cacheable;

class Prices {
    interface Catalog {
        long priceOf(String sku);
    }

    private final Loader loader;

    Prices(Loader loader) {
        this.loader = loader;
    }

    @Cacheable(cacheNames = "prices", unless = "true") // reads the cache, and never writes it
    public long priceOf(String sku) {
        return loader.load(sku);
    }

    static class Loader {
        private final Catalog catalog;

        Loader(Catalog catalog) {
            this.catalog = catalog;
        }

        @NamedLock("price:#{#sku}")
        @Cacheable("prices") // reads it again under the lock, and writes it
        public long load(String sku) {
            return catalog.priceOf(sku);
        }
    }
}

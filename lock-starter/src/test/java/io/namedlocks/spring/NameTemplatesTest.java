package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.namedlocks.HeldLock;
import io.namedlocks.spring.support.LockedApp;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.stereotype.Component;
import org.springframework.test.context.TestPropertySource;

@Import({NameTemplatesTest.Named.class, NameTemplatesTest.Tenants.class})
@TestPropertySource(properties = "app.prefix=shop")
public class NameTemplatesTest extends LockedApp {
    public record Order(long id) {}

    public record Invoice(String id) {}

    record Key(Object first, long second) {}

    static final class Immutable {
        private final UUID id = new UUID(1, 2);

        @Override
        public String toString() {
            return "id " + id;
        }
    }

    static final class Entity {
        int balance;

        @Override
        public String toString() {
            return "account 7 with " + balance;
        }
    }

    enum Region {
        NORTH {
            @Override
            public String toString() {
                return "a text that may be translated";
            }
        }
    }

    @Component("tenants")
    static class Tenants {
        public String current() {
            return "acme";
        }
    }

    static class Named {
        private static List<String> names() {
            return HeldLock.current().map(HeldLock::names).orElse(List.of());
        }

        @NamedLock("a:#{#value}:z")
        List<String> of(Object value) {
            return names();
        }

        @NamedLock("#{#value}")
        List<String> bare(Object value) {
            return names();
        }

        @NamedLock("#{#p0}:#{#a1}")
        List<String> two(Object first, Object second) {
            return names();
        }

        @NamedLock("#{'it''s:' + #value + ':' + (1 + 2)}")
        List<String> joined(Object value) {
            return names();
        }

        @NamedLock("doc:#{#document.id}")
        List<String> idOf(Object document) {
            return names();
        }

        @NamedLock("order:#{#orders.![id]}")
        List<String> idsOf(List<Order> orders) {
            return names();
        }

        @NamedLock("${app.prefix}:${app.unset:all}:#{@tenants.current()}:#{T(Math).abs(#n) % 4}")
        List<String> everything(int n) {
            return names();
        }
    }

    @Autowired
    Named named;

    @Test
    void joinsPropertiesBeansAndExpressions() {
        assertThat(named.everything(-7)).containsExactly("shop:all:acme:3");
        assertThat(named.two("x", 2)).containsExactly("x:2");
        assertThat(named.joined(1)).containsExactly("it's:1:3");
    }

    @Test
    void argumentsStayText() {
        assertThat(named.of("#{1 + 1}${app.prefix}")).containsExactly("a:#{1 + 1}${app.prefix}:z");
        assertThat(named.of("me@cafe")).containsExactly("a:me@cafe:z");
    }

    @Test
    void equalValuesGiveOneNameHoweverTheyAreWrapped() {
        assertThat(List.of(7, 7L, "7", Optional.of(7), BigInteger.valueOf(7)))
                .allSatisfy(value -> assertThat(named.of(value)).containsExactly("a:7:z"));
        assertThat(named.of(Region.NORTH)).containsExactly("a:NORTH:z");
    }

    @Test
    void aCollectionGivesOneNameAnElementAndAnEmptyOneLocksNothing() {
        assertThat(named.of(List.of(2, 1, 2))).containsExactly("a:1:z", "a:2:z");
        assertThat(named.of(new String[] {"x", "y"})).containsExactly("a:x:z", "a:y:z");
        assertThat(named.idsOf(List.of(new Order(1), new Order(2)))).containsExactly("order:1", "order:2");
        assertThat(named.of(Set.of())).isEmpty();
    }

    @Test
    void aCompiledExpressionFollowsAChangeOfArgumentType() {
        for (int i = 0; i < 1000; i++) {
            Object document = i / 250 % 2 == 0 ? new Order(i) : new Invoice(Integer.toString(i));
            assertThat(named.idOf(document)).containsExactly("doc:" + i);
        }
        refused(() -> named.idOf(null), "#{#document.id}");
    }

    @Test
    void aPartWithNoStableTextFailsTheCall() {
        refused(() -> named.of(null), "#{#value} is null");
        refused(() -> named.of(Arrays.asList(1, null)), "null element");
        refused(() -> named.of(Optional.empty()), "empty Optional");
        refused(() -> named.of(new byte[] {1}), "byte[]");
        refused(() -> named.of(new Object()), "no toString()");
        refused(() -> named.of(List.of(new Tenants())), "no toString()");
        refused(() -> named.of(new ProxyFactory(new Tenants()).getProxy()), "no toString()");
        refused(() -> named.joined(null), "is null");
        refused(() -> named.joined(new Object()), "no toString()");
        refused(() -> named.two(List.of(1), List.of(2)), "second collection");
    }

    @Test
    void namesFromStableValuesAreTheirText() {
        assertThat(List.of(
                        (short) 7,
                        'c',
                        true,
                        new UUID(1, 2),
                        LocalDate.EPOCH,
                        Instant.EPOCH,
                        Duration.ZERO,
                        ZoneOffset.UTC,
                        Locale.UK,
                        new Immutable(),
                        new Order(7),
                        new Key(null, 1),
                        new Key(new Key(Optional.of(Region.NORTH), 1), 2),
                        new Key(List.of("x", LocalDate.EPOCH), 3)))
                .allSatisfy(value -> assertThat(named.of(value)).containsExactly("a:" + value + ":z"));
    }

    @Test
    void aDecimalIsANameOnlyAsAWholeNumber() {
        assertThat(named.of(new BigDecimal("100"))).containsExactly("a:100:z");
        List.of("100.0", "100.00", "1E+2", "1E+999999999")
                .forEach(text -> refused(() -> named.of(new BigDecimal(text)), "stripTrailingZeros"));
    }

    @Test
    void aValueWhoseTextMayDifferFromAnEqualOnesIsRefusedAlsoInsideAnother() {
        List<Object> unstable = List.of(
                Map.of("a", 1, "b", 2), 1.0, 1.0f, new java.sql.Timestamp(0), URI.create("http://HOST"), new Entity());
        unstable.forEach(value -> refused(() -> named.of(value), "Use its id"));
        Stream.concat(
                        unstable.stream(),
                        Stream.of(new byte[] {1}, Set.of(1, 2), BigDecimal.ONE, new Object(), new Tenants()))
                .forEach(value -> refused(() -> named.of(new Key(List.of(value), 1)), "a Key that holds"));
    }

    @Test
    void aBadNameFailsTheCall() {
        refused(() -> named.bare(""), "empty");
        refused(() -> named.bare(-1), "reserved");
        refused(() -> named.bare(List.of("fine", "x".repeat(513))), "512");
    }

    private static void refused(Runnable call, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(call::run)
                .withMessageContainingAll("NameTemplatesTest.Named.", reason);
    }
}

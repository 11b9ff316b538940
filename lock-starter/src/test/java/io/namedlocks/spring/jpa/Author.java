package io.namedlocks.spring.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;

@Entity
class Author {
    @Id
    long id;

    @Version
    long version;

    String name;
    int drafts;

    Author() {}

    Author(long id, String name) {
        this.id = id;
        this.name = name;
    }

    String name() {
        return name;
    }
}

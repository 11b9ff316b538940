package io.namedlocks.spring.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Account {
    @Id
    long id;

    long balance;
}

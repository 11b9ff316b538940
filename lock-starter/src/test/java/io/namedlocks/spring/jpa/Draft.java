package io.namedlocks.spring.jpa;

import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PreUpdate;
import java.sql.Clob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

@Entity
class Draft {
    @Embeddable
    record Format(String font, int points) {}

    @Embeddable
    static class Review {
        int stars;

        @ElementCollection
        Set<String> reviewers = new HashSet<>();
    }

    /** Runs when a flush writes a draft. */
    static volatile Runnable onUpdate = () -> {};

    @Id
    long id;

    String title = "untitled";
    int edits;

    @Embedded
    Format format = new Format("serif", 10);

    @ElementCollection
    List<String> lines = new ArrayList<>();

    @Embedded
    Review review = new Review();

    @Lob
    Clob notes;

    @ManyToMany
    Set<Author> readers = new HashSet<>();

    @ElementCollection
    Map<String, Format> styles = new HashMap<>();

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    Author author;

    Draft() {}

    Draft(long id) {
        this.id = id;
    }

    @PreUpdate
    void updating() {
        onUpdate.run();
    }
}

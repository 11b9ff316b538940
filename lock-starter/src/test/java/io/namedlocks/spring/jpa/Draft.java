package io.namedlocks.spring.jpa;

import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PreUpdate;
import java.util.ArrayList;
import java.util.List;

@Entity
class Draft {
    @Embeddable
    record Format(String font, int points) {}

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

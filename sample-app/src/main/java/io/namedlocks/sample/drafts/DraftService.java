package io.namedlocks.sample.drafts;

import io.namedlocks.LockMode;
import io.namedlocks.spring.NamedLock;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads and changes drafts, one writer a draft at a time. */
@Service
public class DraftService {
    private final DraftRepository drafts;

    DraftService(DraftRepository drafts) {
        this.drafts = drafts;
    }

    /** Reads, edits and writes back, creating a missing draft. The lock is released after the commit. */
    @NamedLock(name = "draft:#{#id}")
    @Transactional
    public Draft updateDraft(long id, UnaryOperator<Draft> edit) {
        Draft before = drafts.find(id).orElseGet(() -> Draft.blank(id));
        Draft after = new Draft(id, before.version() + 1, edit.apply(before).lines());
        drafts.save(after);
        return after;
    }

    /** Readers go together, and after the writers that asked before them. */
    @NamedLock(name = "draft:#{#id}", mode = LockMode.SHARED)
    @Transactional(readOnly = true)
    public Optional<Draft> readDraft(long id) {
        return drafts.find(id);
    }
}

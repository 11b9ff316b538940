package io.namedlocks.campaign;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import java.util.Random;

/** Checks a document out as a new user, saves it, and checks it in; or keeps it, for the checker to find at the end. */
final class DocumentWork {
    /** Stands for the end of a check-out whose unlock has not been sent. */
    static final long KEPT = Long.MAX_VALUE;

    private final Workload work;
    private final DocumentLocks documents;
    private final Random random;

    DocumentWork(Workload work, Random random) {
        this.work = work;
        this.documents = work.locks.documents();
        this.random = random;
    }

    static String id(int name) {
        return "doc:" + name;
    }

    void edit() {
        // All nodes want the same few documents, which change each second because some stay locked.
        int name = Workload.DOCUMENTS + (int) (System.nanoTime() / 1_000_000_000L % 20_000) * 4 + random.nextInt(4);
        long userId = random.nextLong();
        LockUser user = LockUser.of(Long.toString(userId));
        // It reads the document, and then writes it.
        History.Line checkout = work.history.begin(Kind.CHECKOUT, name, 2 * Workload.TIMEOUT_MILLIS);
        try {
            if (!documents.lock(id(name), user).acquired()) {
                checkout.end(Outcome.SKIPPED);
                return;
            }
            checkout.granted(userId);
            checkout.validUntil(KEPT);
            save(name, user);
            if (!work.pace.keepsDocuments() || random.nextInt(8) > 0) {
                checkout.validUntil(System.nanoTime());
                documents.unlock(id(name), user);
            }
        } catch (NotHolderException e) {
            checkout.validUntil(System.nanoTime());
            checkout.mark(Outcome.CONTRADICTED);
        } catch (RuntimeException | VirtualMachineError e) {
            checkout.end(Outcome.of(e));
        }
    }

    /** A save can't ask whether it is valid; it was, to its end, if the call returns. */
    private void save(int name, LockUser user) {
        // It waits for its turn, and then marks the document.
        History.Line line = work.history.begin(Kind.SAVE, name, 2 * Workload.TIMEOUT_MILLIS);
        try {
            line.validUntil(documents.write(id(name), user, lock -> {
                Use use = new Use(line, work.resource, lock.token(), true, () -> false);
                Workload.rest(10);
                use.finish();
                return System.nanoTime();
            }));
        } catch (NotHolderException e) {
            line.end(Outcome.SKIPPED);
            throw e;
        } catch (RuntimeException | VirtualMachineError e) {
            line.end(Outcome.of(e));
        }
    }
}

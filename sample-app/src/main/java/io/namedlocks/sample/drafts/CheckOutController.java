package io.namedlocks.sample.drafts;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.VersionCheck;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.server.ResponseStatusException;

/** Check out, edit, check in. The caller says who they are; a real application takes that from its authentication. */
@RestController
@RequestMapping("/drafts/{id}")
class CheckOutController {
    /** {@code brokenBy} is who broke the asking user's latest check-out. */
    record CheckOut(
            Draft draft,
            @Nullable DocumentLock lock,
            @Nullable String brokenBy) {}

    private final DraftService drafts;
    private final DocumentLocks documents;
    private final Breaks breaks;

    CheckOutController(DraftService drafts, DocumentLocks documents, Breaks breaks) {
        this.drafts = drafts;
        this.documents = documents;
        this.breaks = breaks;
    }

    @GetMapping("/checkout")
    CheckOut show(@PathVariable long id, @RequestParam(defaultValue = "") String user) {
        return withDraft(id, user, documents.find(document(id)).orElse(null));
    }

    @PutMapping("/checkout")
    CheckOut checkOut(@PathVariable long id, @RequestParam String user) {
        DocumentLockResult result = documents.lock(document(id), userNamed(user));
        if (!result.acquired()) {
            throw new ResponseStatusException(
                    HttpStatus.LOCKED,
                    "Draft " + id + " is locked by " + result.lock().lockedBy());
        }
        breaks.forget(document(id), user);
        return withDraft(id, user, result.lock());
    }

    /** Checks in or, for the manager, breaks somebody else's lock. */
    @DeleteMapping("/checkout")
    void checkIn(@PathVariable long id, @RequestParam String user) {
        documents.unlock(document(id), userNamed(user));
    }

    /** Appends need no check-out, so the version is compared under the lock that they take too. */
    @PutMapping(consumes = MediaType.TEXT_PLAIN_VALUE)
    Draft save(
            @PathVariable long id,
            @RequestParam String user,
            @RequestParam long version,
            @RequestBody(required = false) @Nullable String text) {
        return documents.write(
                document(id),
                userNamed(user),
                lock -> drafts.updateDraft(id, draft -> {
                    VersionCheck.unchangedSince(version, draft::version).verify(lock.id());
                    return draft.withLines(
                            text == null ? List.of() : text.lines().toList());
                }));
    }

    /** Takes the place of the starter's response, which names nobody. The users of a shared editor want to know. */
    @ExceptionHandler
    ProblemDetail refuse(NotHolderException refusal, WebRequest request) {
        String why = breaks.brokenBy(refusal.id(), String.valueOf(request.getParameter("user")))
                .map(breaker -> "Your check-out was broken by " + breaker + ".")
                .orElse("You do not have the draft checked out.");
        String now = refusal.lock()
                .map(lock -> " It is locked by " + lock.lockedBy() + ".")
                .orElse("");
        return ProblemDetail.forStatusAndDetail(HttpStatus.LOCKED, why + now);
    }

    private CheckOut withDraft(long id, String user, @Nullable DocumentLock lock) {
        Draft draft = drafts.readDraft(id).orElseGet(() -> Draft.blank(id));
        return new CheckOut(draft, lock, breaks.brokenBy(document(id), user).orElse(null));
    }

    private static String document(long id) {
        return "draft:" + id;
    }

    private static LockUser userNamed(String name) {
        return name.equals("manager") ? LockUser.of(name).withBreakRights() : LockUser.of(name);
    }
}

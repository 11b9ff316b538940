package io.namedlocks.sample.drafts;

import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/drafts/{id}")
class DraftController {
    record Appended(long id, long version) {}

    private final DraftService drafts;

    DraftController(DraftService drafts) {
        this.drafts = drafts;
    }

    @GetMapping
    Draft read(@PathVariable long id) {
        return drafts.readDraft(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no draft " + id));
    }

    /** The line may end with a line break, as one from a file does. */
    @PostMapping(path = "/lines", consumes = MediaType.TEXT_PLAIN_VALUE)
    Appended append(@PathVariable long id, @RequestBody String body) {
        String line = body.replaceFirst("\r?\n\\z", "");
        return new Appended(
                id, drafts.updateDraft(id, draft -> draft.withLine(line)).version());
    }
}

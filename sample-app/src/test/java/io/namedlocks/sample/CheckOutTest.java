package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class CheckOutTest extends InSample {
    @Test
    void onlyTheHolderSavesAndChecksIn() {
        http.ok("PUT", "/drafts/201/checkout?user=alice", "");
        assertThat(http.send("PUT", "/drafts/201/checkout?user=bob").body()).contains("423", "locked by alice");
        assertThat(http.send("PUT", "/drafts/201?user=manager&version=0", "no").statusCode())
                .isEqualTo(423);
        assertThat(http.send("DELETE", "/drafts/201/checkout?user=bob").statusCode())
                .isEqualTo(423);

        http.ok("PUT", "/drafts/201?user=alice&version=0", "one\ntwo\n");
        http.ok("DELETE", "/drafts/201/checkout?user=alice", "");
        assertThat(http.get("/drafts/201/checkout").get("lock").isNull()).isTrue();
        assertThat(Appends.linesOf(201, http)).containsExactly("one", "two");
    }

    @Test
    void aSaveNeverOverwritesALineThatWasAppendedMeanwhile() {
        http.ok("PUT", "/drafts/202/checkout?user=alice", "");
        http.ok("POST", "/drafts/202/lines", "appended");
        HttpResponse<String> stale = http.send("PUT", "/drafts/202?user=alice&version=0", "stale");
        assertThat(stale.statusCode()).isEqualTo(409);
        assertThat(stale.body()).contains("document-changed");
        assertThat(Appends.linesOf(202, http)).containsExactly("appended");
    }
}

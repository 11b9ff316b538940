package io.namedlocks.store.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.namedlocks.store.LockStore.WakeUps;
import io.namedlocks.store.redis.Connector.Session;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The one subscription of a store: the channel of its present node id, on its present session. */
final class Subscription extends RedisPubSubAdapter<String, String> {
    private static final System.Logger LOG = System.getLogger(RedisLockStore.class.getName());
    private static final String TOO_LARGE = "*";

    private final WakeUps wakeUps;
    private @Nullable Session session;
    private @Nullable String channel;
    private volatile @Nullable Session confirmed;
    private volatile boolean warned;

    Subscription(WakeUps wakeUps) {
        this.wakeUps = wakeUps;
    }

    @SuppressWarnings("ReferenceEquality") // sessions have no other identity
    synchronized void follow(Session next, String nextChannel) {
        if (next != session) {
            next.wakeUps().addListener(this);
        } else if (nextChannel.equals(channel)) {
            return;
        } else {
            var unused = next.wakeUps().async().unsubscribe(channel);
        }
        session = next;
        channel = nextChannel;
        confirmed = null;
        var unused = next.wakeUps().async().subscribe(nextChannel).whenComplete((nothing, failure) -> {
            if (failure == null) {
                confirmed = next;
            } else if (failure instanceof RedisCommandExecutionException && !warned) {
                warned = true;
                LOG.log(
                        Level.WARNING,
                        "Redis refuses the subscription for wake-ups, so waiters poll and locks pass more slowly. Allow"
                                + " the user +subscribe +unsubscribe +publish &named-locks:*. Redis said: "
                                + failure.getMessage());
            }
        });
    }

    boolean isLive() {
        Session live = confirmed;
        return live != null && live.link().isOpen();
    }

    /** Takes the record, a space, and the record's field. */
    @Override
    public void message(String from, String message) {
        int space = message.indexOf(' ');
        String key = RecordText.key(message.substring(space + 1));
        String record = message.substring(0, space);
        wakeUps.wake(key, record.equals(TOO_LARGE) ? null : RecordText.parse(key, record, 0));
    }
}

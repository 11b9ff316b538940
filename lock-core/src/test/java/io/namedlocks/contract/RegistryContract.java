package io.namedlocks.contract;

import org.junit.jupiter.api.Nested;

/**
 * The rules that every registry keeps, one nested class a topic. A shared store extends {@link StoreContract}, which
 * adds the topics that need one.
 */
public abstract class RegistryContract {

    /** The nodes of one test, which share nothing with those of any other. */
    protected abstract Nodes newNodes();

    @Nested
    class Queueing extends QueueingTopic {}

    @Nested
    class Permits extends PermitsTopic {}

    @Nested
    class MaxWaiters extends MaxWaitersTopic {}

    @Nested
    class Bodies extends BodiesTopic {}

    @Nested
    class Withdrawal extends WithdrawalTopic {}

    @Nested
    class Loss extends LossTopic {}

    @Nested
    class Naming extends NamingTopic {}

    @Nested
    class Reentry extends ReentryTopic {}

    @Nested
    class Deadlock extends DeadlockTopic {}

    @Nested
    class SeveralNames extends SeveralNamesTopic {}

    @Nested
    class Async extends AsyncTopic {}

    @Nested
    class Inspection extends InspectionTopic {}

    @Nested
    class JdkLocks extends JdkLocksTopic {}

    @Nested
    class Shutdown extends ShutdownTopic {}

    @Nested
    class Leaders extends LeadersTopic {}

    @Nested
    class Rounds extends RoundsTopic {}

    @Nested
    class CheckOut extends CheckOutTopic {}

    @Nested
    class Saving extends SavingTopic {}

    @Nested
    class DocumentInput extends DocumentInputTopic {}

    @Nested
    class DocumentList extends DocumentListTopic {}
}

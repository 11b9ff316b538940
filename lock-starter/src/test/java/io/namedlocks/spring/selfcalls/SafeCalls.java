package io.namedlocks.spring.selfcalls;

import io.namedlocks.LockMode;
import io.namedlocks.spring.AllowSelfInvocation;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.aop.framework.AopContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Lazy;
import org.springframework.transaction.support.TransactionTemplate;

/** Beans whose calls to their own locked methods are all right. */
public final class SafeCalls {
    private SafeCalls() {}

    public static class Report {
        @LeaderRound(name = "report", period = "1h")
        public void send() {}
    }

    public static class BySuperFromARoundsOverride extends Report {
        int sent;

        @Override
        public void send() {
            super.send();
            sent++;
        }
    }

    public static class ThroughAnInjectedSelfProxy extends Base {
        @Autowired
        @Lazy
        Base self;

        public void run(List<Long> ids) {
            self.update(1);
            ids.forEach(self::update);
        }
    }

    public static class ThroughTheCurrentProxy extends Base {
        public void run() {
            ((Base) AopContext.currentProxy()).update(1);
        }
    }

    public static class OnAnotherInstance extends Base {
        public void run(OnAnotherInstance other) {
            other.update(hashCode());
        }
    }

    public static class ToAnOverloadWithNoLock extends Base {
        public void update(String text) {}

        public void run() {
            update("a");
        }
    }

    public static class UnderTheSameName extends Base {
        @NamedLock("draft:#{#id}")
        public void run(String note, long id) {
            update(id);
        }
    }

    public static class UnderTheSameNameWrittenOtherwise extends Base {
        @NamedLock("#{'draft:' + #p0}")
        public void run(Integer id) {
            long copy = id;
            update(copy);
        }
    }

    public static class UnderTheSameProperty extends Base {
        @NamedLock("draft:#{#it.id()}")
        public void run(Draft it) {
            save(it);
            update(it.id());
        }
    }

    public static class UnderTheSameConstant extends Base {
        @NamedLock("draft:42")
        public void run() {
            update(42);
        }
    }

    public static class UnderTheSameExpressions {
        @NamedLock("acct:#{@tenants.current()}:#{#id}")
        public void transfer(String note, long id) {
            credit(id);
        }

        @NamedLock("acct:#{@tenants.current()}:#{#id}")
        public void credit(long id) {}
    }

    public static class UnderTheSameExpressionOfTheSameArguments {
        @NamedLock("#{T(com.example.Tenants).current()}:#{@keys.of(#id, 'a')}:#{T(Math).abs(#id) % 16}")
        public void transfer(String note, long id) {
            credit(id);
        }

        @NamedLock("#{T(com.example.Tenants).current()}:#{@keys.of(#p0, 'a')}:#{T(Math).abs(#account) % 16}")
        public void credit(long account) {}
    }

    public static class UnderAStrongerMode extends Base {
        @NamedLock("draft:#{#id}")
        public long run(long id) {
            return read(id);
        }
    }

    public static class UnderTheSameSharedMode extends Base {
        @NamedLock(name = "draft:#{#id}", mode = LockMode.SHARED)
        public long run(long id) {
            return read(id);
        }
    }

    public static class UnderBothNames extends Base {
        @NamedLock("draft:#{#id}")
        @NamedLock("draft:#{#to}")
        public void move(long id, long to) {
            update(to);
            update(id);
        }
    }

    public static class ForEachElementOfTheLockedCollection extends Base {
        @NamedLock("draft:#{#ids}")
        public void run(List<Long> ids) {
            ids.forEach(this::update);
            for (long id : ids) {
                update(id);
            }
        }
    }

    public static class ForEachElementOfAStreamOrAnArray extends Base {
        @NamedLock("draft:#{#ids}")
        public void run(List<Long> ids) {
            ids.stream().filter(id -> id > 0).sorted().forEach(this::update);
            update(ids.get(0));
        }

        @NamedLock("draft:#{#ids}")
        public void run(Long... ids) {
            for (Long id : ids) {
                update(id);
            }
        }
    }

    @NamedLock("all")
    public static class WithinALockedClass {
        public void run() {
            fill();
        }

        public void fill() {}
    }

    public static class ThroughPrivateHelpers extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            help(3, id);
        }

        private void help(int times, long id) {
            update(id);
            if (times > 0) {
                help(times - 1, id);
            }
        }
    }

    public static class InCallbacksThatRunAtOnce extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, List<String> lines, TransactionTemplate transactions) {
            lines.forEach(line -> update(id));
            lines.stream().findFirst().ifPresent(line -> update(id));
            transactions.executeWithoutResult(status -> update(id));
        }
    }

    public static class InACallbackThatAHelperRuns extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            twice(() -> update(id));
        }

        private void twice(Runnable task) {
            task.run();
            task.run();
        }
    }

    public static class InAnInnerClassThatRunsAtOnce extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            class Step {
                void go() {
                    update(id);
                }
            }
            new Step().go();
        }
    }

    public static class BySuperFromTheOverride extends Base {
        @Override
        public void update(long id) {
            super.update(id);
            read(id);
        }
    }

    public abstract static class Template<T> {
        @NamedLock("#{#item}")
        public void handle(T item) {}
    }

    public static class BySuperFromAGenericOverride extends Template<String> {
        @Override
        public void handle(String item) {
            if (!item.isEmpty()) {
                super.handle(item);
            }
        }
    }

    public static class WithAFutureThatItReturns extends Base {
        @NamedLock("draft:#{#id}")
        public CompletableFuture<Long> run(long id) {
            return updateLater(id);
        }
    }

    public static class FromAnExemptMethod extends Base {
        @AllowSelfInvocation
        public void run(Executor pool) {
            pool.execute(() -> help());
        }

        private void help() {
            update(1);
        }
    }

    @AllowSelfInvocation
    public static class FromAnExemptClass extends Base {
        public void run() {
            update(1);
        }
    }
}

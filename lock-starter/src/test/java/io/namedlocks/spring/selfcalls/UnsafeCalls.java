package io.namedlocks.spring.selfcalls;

import io.namedlocks.LockMode;
import io.namedlocks.spring.AllowSelfInvocation;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.TimerTask;
import java.util.concurrent.Executor;

/** Beans with one call each that may run without its lock. */
public final class UnsafeCalls {
    private static final String NO_LOCK = "the caller holds no lock";
    private static final String OTHER_NAME = "may have another name";
    private static final String SHARED = "is only shared";
    private static final String CALLBACK = "is in a callback";
    private static final String WORK = "the work that it starts";

    @Retention(RetentionPolicy.RUNTIME)
    @interface Because {
        String value();
    }

    private UnsafeCalls() {}

    @Because("on every node")
    public static class ToARound {
        public void tick() {
            report();
        }

        @LeaderRound(name = "report", period = "1h")
        public void report() {}
    }

    @Because(NO_LOCK)
    public static class FromAPlainMethod extends Base {
        public void run(long id) {
            this.update(id);
        }
    }

    @Because(NO_LOCK)
    public static class FromAConstructor extends Base {
        public FromAConstructor() {
            update(1);
        }
    }

    @Because(NO_LOCK)
    public static class FromAPrivateLifecycleCallback extends Base {
        @PostConstruct
        @SuppressWarnings("UnusedMethod") // Spring calls it.
        private void init() {
            update(1);
        }
    }

    @Because(NO_LOCK)
    @NamedLock("all")
    public static class FromALifecycleCallbackOfALockedClass {
        @PostConstruct
        public void init() {
            fill();
        }

        public void fill() {}
    }

    @Because(NO_LOCK)
    public static class ThroughALambda extends Base {
        public void run(List<Long> ids) {
            ids.forEach(id -> update(id + 1));
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAMethodReference extends Base {
        public void run(List<Long> ids) {
            ids.forEach(this::update);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughALambdaInAField extends Base {
        final Runnable task = () -> update(1);
    }

    @Because(NO_LOCK)
    public static class ThroughAnAnonymousClass extends Base {
        public Object task() {
            return new TimerTask() {
                @Override
                public void run() {
                    update(1);
                }
            };
        }
    }

    @Because(NO_LOCK)
    public static class ThroughNestedInnerClasses extends Base {
        public void run() {
            new Outer().go();
        }

        class Outer {
            void go() {
                new Inner().go();
            }

            class Inner {
                void go() {
                    update(1);
                }
            }
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAnObjectThatIsGivenThis extends Base {
        record Job(Base bean) implements Runnable {
            @Override
            public void run() {
                bean.update(1);
            }
        }

        public void run(Executor pool) {
            pool.execute(new Job(this));
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAStaticHelper extends Base {
        public void run() {
            help(this);
        }

        private static void help(Base bean) {
            bean.update(1);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAFieldThatHoldsThis extends Base {
        private final Base self = this;

        public void run() {
            self.update(1);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAVariableThatMayBeThis extends Base {
        public void run(Base other) {
            Base target = other == null ? this : other;
            target.update(1);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAHelperWithOneUnlockedCaller extends Base {
        @NamedLock("draft:#{#id}")
        public void locked(long id) {
            help(id);
        }

        public void run(long id) {
            help(id);
        }

        private void help(long id) {
            update(id);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAHelperThatOthersCanCall extends Base {
        @NamedLock("draft:#{#id}")
        public void locked(long id) {
            help(id);
        }

        protected void help(long id) {
            update(id);
        }
    }

    @Because(NO_LOCK)
    public static class BySuperFromAnotherMethod extends Base {
        @Override
        public void update(long id) {}

        public void run(long id) {
            super.update(id);
        }
    }

    public abstract static class Template<T> {
        public void run(T item) {
            handle(item);
        }

        public abstract void handle(T item);
    }

    @Because(NO_LOCK)
    public static class FromAGenericSuperclass extends Template<String> {
        @NamedLock("#{#item}")
        @Override
        public void handle(String item) {}
    }

    abstract static class Hidden extends Base {
        public void run() {
            update(1);
        }
    }

    @Because(NO_LOCK)
    public static class FromASuperclassThatIsNotPublic extends Hidden {}

    public interface Updater {
        void update(long id);

        default void run() {
            update(1);
        }
    }

    @Because(NO_LOCK)
    public static class FromADefaultMethod extends Base implements Updater {}

    @Because(NO_LOCK)
    public static class AmongOtherOperands extends Base {
        public long run(long[] longs, double scale, int kind, Object any) {
            synchronized (this) {
                try {
                    return longs[kind]++
                            + read(
                                    switch (kind) {
                                        case 1 -> (long) (scale * -longs[0]) << kind;
                                        case 700 ->
                                            any instanceof String text ? text.length() : new int[2][kind].length;
                                        default ->
                                            (longs[1] += (long) (float) scale) > 3 ? 1 : ("a" + scale + kind).length();
                                    });
                } catch (IllegalStateException e) {
                    return 0;
                }
            }
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnotherArgument extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, long other) {
            update(other);
        }
    }

    @Because(OTHER_NAME)
    public static class WithAComputedArgument extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            update(id + 1);
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnArgumentThatALoopChanges extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            for (int i = 0; i < 2; i++) {
                update(id);
                id++;
            }
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnArgumentFromEitherBranch extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, long other) {
            update(other > 0 ? other : id);
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnotherProperty extends Base {
        @NamedLock("draft:#{#draft.id}")
        public void run(Draft draft) {
            update(draft.parent());
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnotherPrefix extends Base {
        @NamedLock("user:#{#id}")
        public void run(long id) {
            update(id);
        }
    }

    @Because(OTHER_NAME)
    public static class WithAnotherConstant extends Base {
        @NamedLock("draft:1")
        public void run() {
            update(2);
        }
    }

    @Because(OTHER_NAME)
    public static class WithTheElementsOfAnotherCollection extends Base {
        @NamedLock("draft:#{#ids}")
        public void run(List<Long> ids, List<Long> others) {
            others.forEach(this::update);
        }
    }

    @Because(OTHER_NAME)
    @NamedLock("#{T(System).nanoTime()}")
    public static class WithAnExpressionThatMayChange {
        public void run() {
            tick();
        }

        public void tick() {}
    }

    @Because(OTHER_NAME)
    @NamedLock("#{T(java.util.UUID).randomUUID().toString()}")
    public static class WithARandomName {
        public void run() {
            tick();
        }

        public void tick() {}
    }

    @Because(OTHER_NAME)
    public static class WithTheSameExpressionOfAnotherArgument {
        @NamedLock("#{@keys.of(#id)}")
        public void run(long id, long other) {
            credit(other);
        }

        @NamedLock("#{@keys.of(#id)}")
        public void credit(long id) {}
    }

    @Because(OTHER_NAME)
    public static class WithTheSameExpressionOfAComputedArgument {
        @NamedLock("#{@keys.of(#id)}")
        public void run(long id) {
            credit(id + 1);
        }

        @NamedLock("#{@keys.of(#id)}")
        public void credit(long id) {}
    }

    @Because(OTHER_NAME)
    public static class WithAnotherExpression {
        @NamedLock("#{@keys.parentOf(#id)}")
        public void run(long id) {
            credit(id);
        }

        @NamedLock("#{@keys.of(#id)}")
        public void credit(long id) {}
    }

    @Because(OTHER_NAME)
    public static class WithWhatAStreamMadeOfTheElements extends Base {
        @NamedLock("draft:#{#ids}")
        public void run(List<Long> ids) {
            ids.stream().map(id -> id + 1).forEach(this::update);
        }
    }

    @Because(NO_LOCK)
    public static class ThroughAnUnboundMethodReference extends Base {
        public void run() {
            java.util.function.ObjLongConsumer<Base> step = Base::update;
            step.accept(this, 1);
        }
    }

    @Because(OTHER_NAME)
    public static class WithArgumentsThatARecursionSwaps extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, long other) {
            help(id, other);
        }

        private void help(long first, long second) {
            update(first);
            if (first < second) {
                long next = second;
                help(next, first);
            }
        }
    }

    @Because(OTHER_NAME)
    public static class WithOnlyOneOfItsNames extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, long to) {
            move(id, to);
        }

        @NamedLock("draft:#{#id}")
        @NamedLock("draft:#{#to}")
        public void move(long id, long to) {}
    }

    @Because(OTHER_NAME)
    public static class BySuperUnderAnotherName extends Base {
        @NamedLock("other:#{#id}")
        @Override
        public void update(long id) {
            super.update(id);
        }
    }

    @Because(SHARED)
    public static class FromASharedHold extends Base {
        @NamedLock(name = "draft:#{#id}", mode = LockMode.SHARED)
        public void run(long id) {
            update(id);
        }
    }

    @Because(CALLBACK)
    public static class OnAnExecutor extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, Executor pool) {
            pool.execute(() -> update(id));
        }
    }

    @Because(CALLBACK)
    public static class OnAnExecutorThroughAHelper extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, Executor pool) {
            submit(pool, () -> update(id));
        }

        private void submit(Executor pool, Runnable task) {
            pool.execute(task);
        }
    }

    @Because(CALLBACK)
    public static class InAStoredCallback extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id, List<Runnable> tasks) {
            tasks.add(() -> update(id));
        }
    }

    @Because(CALLBACK)
    public static class InAThreadOfItsOwn extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            new Thread() {
                @Override
                public void run() {
                    update(id);
                }
            }.start();
        }
    }

    @Because(WORK)
    public static class WithAFutureThatNobodyAwaits extends Base {
        @NamedLock("draft:#{#id}")
        public void run(long id) {
            var unused = updateLater(id);
        }
    }

    @Because(NO_LOCK)
    public static class BesideAnExemptMethod extends Base {
        @AllowSelfInvocation
        public void exempt() {
            help();
        }

        public void run() {
            help();
        }

        private void help() {
            update(1);
        }
    }
}

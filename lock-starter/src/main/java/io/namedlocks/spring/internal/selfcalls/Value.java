package io.namedlocks.spring.internal.selfcalls;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** What is known of an operand on one path of calls, which starts at an entry: a method called from outside the bean. */
sealed interface Value {
    /** Whether calling it can run the bean's own code, past the proxy. */
    default boolean reachesBean() {
        return false;
    }

    /** What a getter or a field gives. */
    default Value property(String accessor) {
        return Simple.UNKNOWN;
    }

    enum Simple implements Value {
        UNKNOWN,
        /** The bean itself. */
        SELF;

        @Override
        public boolean reachesBean() {
            return this == SELF;
        }

        @Override
        public Value property(String accessor) {
            return this == SELF ? new Path("#root").property(accessor) : UNKNOWN;
        }
    }

    record Text(String text) implements Value {
        static Text of(Object constant) {
            return new Text(constant.toString());
        }
    }

    /** An argument of the entry, or what a chain of getters gives from it or from the bean, such as {@code #p0.id}. */
    record Path(String path) implements Value {
        private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu}.*)");

        static Path argument(int index) {
            return new Path("#p" + index);
        }

        @Override
        public Value property(String accessor) {
            Matcher getter = GETTER.matcher(accessor);
            return new Path(path + "." + (getter.matches() ? StringUtils.uncapitalize(getter.group(1)) : accessor));
        }
    }

    /** An iterator over a collection. */
    record Elements(Path of) implements Value {}

    /** Any element of a collection. */
    record Element(Path of) implements Value {}

    /** A lambda or method reference, whose interface has the method {@code implemented}. */
    record Closure(Site body, String implemented, List<Value> captured) implements Value {
        @Override
        public boolean reachesBean() {
            return captured.stream().anyMatch(Value::reachesBean);
        }
    }

    /** An object made on this path, such as an inner class's, with what its constructor has put in its fields. */
    final class Instance implements Value {
        final String type;
        final Map<String, Value> fields = new HashMap<>();
        private boolean reachesBean;

        Instance(String type) {
            this.type = type;
        }

        /** Keeps what leads to the bean, and captured variables, which never change. */
        void store(String field, Value value) {
            if (value.reachesBean() || field.startsWith("val$")) {
                fields.put(field, value);
                reachesBean |= value.reachesBean();
            }
        }

        @Override
        public boolean reachesBean() {
            return reachesBean;
        }
    }
}

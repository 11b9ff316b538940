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

    /** What a getter or a field gives. {@code type} is its descriptor. */
    default Value property(String accessor, String type) {
        return Simple.UNKNOWN;
    }

    /** One or some of the elements, if this is a collection or an array. */
    default Value elements(boolean several) {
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
        public Value property(String accessor, String type) {
            return this == SELF ? new Path("#root", false).property(accessor, type) : UNKNOWN;
        }
    }

    record Text(String text) implements Value {
        static Text of(Object constant) {
            return new Text(constant.toString());
        }
    }

    /** An expression over the entry's arguments and the bean, such as {@code #p0.id}. */
    record Path(String path, boolean isCollection) implements Value {
        private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu}.*)");

        /** {@code type} is a descriptor. */
        static Path of(String path, String type) {
            return new Path(path, type.matches("Ljava/util/\\w*(Collection|List|Set);|\\[L.*"));
        }

        @Override
        public Value property(String accessor, String type) {
            Matcher getter = GETTER.matcher(accessor);
            return of(path + "." + (getter.matches() ? StringUtils.uncapitalize(getter.group(1)) : accessor), type);
        }

        @Override
        public Value elements(boolean several) {
            return isCollection ? new Elements(path, several) : Simple.UNKNOWN;
        }
    }

    /** An element of the collection at a path; or several, as an iterator, a stream or a copy. */
    record Elements(String of, boolean several) implements Value {
        @Override
        public Value elements(boolean several) {
            return this.several ? new Elements(of, several) : Simple.UNKNOWN;
        }
    }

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
            if (value.reachesBean() || field.startsWith("val$") || field.startsWith("$")) {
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

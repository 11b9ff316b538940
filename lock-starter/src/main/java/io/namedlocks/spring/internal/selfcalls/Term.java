package io.namedlocks.spring.internal.selfcalls;

import java.util.List;

/** Where an operand of a method comes from, whoever calls the method. */
sealed interface Term {
    Term UNKNOWN = new Unknown();

    record Unknown() implements Term {}

    /** What the caller passed at this index. The receiver, if there is one, comes first. */
    record Parameter(int index) implements Term {}

    /** Any of the terms that the method ever stores in this slot. */
    record Local(int slot) implements Term {}

    /** One of two branches' results. */
    record Either(Term one, Term other) implements Term {}

    record Constant(String text) implements Term {}

    record Field(Term object, String name) implements Term {}

    /** A lambda or a method reference, whose interface has the method {@code implemented}. */
    record Lambda(Site body, String implemented, List<Term> captured) implements Term {}

    /** A new object. {@code number} tells it from the method's others. */
    record Created(String type, int number) implements Term {}

    /** The result of the method's call with this index. */
    record Result(int call) implements Term {}
}

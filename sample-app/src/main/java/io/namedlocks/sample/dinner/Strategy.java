package io.namedlocks.sample.dinner;

/** How the philosophers go for their forks. */
enum Strategy {
    /** All at once take the left fork, then the right: a deadlock in every course. */
    LEFT_THEN_RIGHT,
    /** The same, but one after another. Only timing keeps a deadlock away, and a second process upsets that. */
    STAGGERED,
    /** Both forks in one request, which takes them in one global order: never a deadlock. */
    ORDERED
}

package io.namedlocks.kotlin.old

import io.namedlocks.spring.NamedLock

/** Compiled without the JVM's default methods, as before Kotlin 2.2. */
interface OldUpdater {
    fun update(draftId: Long)

    @NamedLock("draft:#{#id}")
    fun <T> updateAnd(id: Long, then: () -> T): T {
        update(id)
        return then()
    }
}

interface OldUnlockedUpdater {
    fun update(draftId: Long)

    fun updateFirst() = update(1)
}

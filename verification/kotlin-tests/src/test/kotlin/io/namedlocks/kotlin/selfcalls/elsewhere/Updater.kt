package io.namedlocks.kotlin.selfcalls.elsewhere

import io.namedlocks.spring.NamedLock

interface Updater {
    fun update(draftId: Long)

    fun updateFirst() = update(1)
}

interface LockingUpdater {
    fun update(draftId: Long)

    @NamedLock("draft:#{#id}")
    fun updateTwice(id: Long, times: Int = 2) = repeat(times) { update(id) }
}

package io.namedlocks.kotlin.selfcalls

import io.namedlocks.spring.NamedLock
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.yield
import org.springframework.stereotype.Component

@JvmInline value class DraftId(val value: Long)

@JvmInline value class Slug(val text: String)

data class Draft(val id: Long, val parent: Long)

/** The locked functions that the examples inherit and call. */
@Component
class Base {
    @NamedLock("draft:#{#draftId}") fun update(draftId: Long) {}

    @NamedLock("draft:#{#draftId}") fun annotate(draftId: Long = 0, note: String = "") {}

    @NamedLock("draft:#{#draftId}") fun archive(draftId: DraftId) {}

    @NamedLock("draft:#{#slug}") fun publish(slug: Slug) {}

    @NamedLock("draft:#{#key}") fun touch(key: String) {}

    @NamedLock("draft:#{#draftId}") suspend fun send(draftId: Long, note: String = "") = yield()

    @NamedLock("draft:#{#draftId}") fun lines(draftId: Long) = flowOf("line")

    @get:NamedLock("totals")
    val total: Long
        get() = 1
}

inline fun <T> twice(block: () -> T): T {
    block()
    return block()
}

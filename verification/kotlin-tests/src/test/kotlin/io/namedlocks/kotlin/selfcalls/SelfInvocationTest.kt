package io.namedlocks.kotlin.selfcalls

import io.namedlocks.kotlin.application
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.DynamicTest.dynamicTest
import org.junit.jupiter.api.TestFactory
import org.springframework.core.NestedExceptionUtils

class SelfInvocationTest {
    @TestFactory
    fun `a call that may miss its lock stops the start-up`() =
        forEachBeanIn(UnsafeCalls) { bean ->
            val problem = problemOf(bean).orEmpty()
            assertThat(problem.lines().filter { " without its lock " in it })
                .describedAs("%s: %s", bean.simpleName, problem)
                .singleElement()
                .asString()
                .contains(bean.getAnnotation(Because::class.java).value)
        }

    @TestFactory
    fun `a call that is sure of its lock is let through`() =
        forEachBeanIn(SafeCalls) { bean -> assertThat(problemOf(bean)).describedAs(bean.simpleName).isNull() }

    private fun forEachBeanIn(examples: Any, test: (Class<*>) -> Unit) =
        examples.javaClass.declaredClasses.map { dynamicTest(it.simpleName) { test(it) } }

    private fun problemOf(bean: Class<*>): String? {
        var failure: Throwable? = null
        application(bean).run { failure = it.startupFailure }
        return failure?.let { NestedExceptionUtils.getMostSpecificCause(it).toString() }
    }
}

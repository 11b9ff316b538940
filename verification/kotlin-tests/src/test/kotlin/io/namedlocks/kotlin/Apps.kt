package io.namedlocks.kotlin

import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration
import org.springframework.boot.autoconfigure.AutoConfigurations
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
import org.springframework.boot.test.context.runner.ApplicationContextRunner

/** A small application with the starter and these beans. */
fun application(vararg beans: Class<*>): ApplicationContextRunner =
    ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                AopAutoConfiguration::class.java,
                NamedLocksAutoConfiguration::class.java,
            )
        )
        .withPropertyValues("spring.main.cloud-platform=none", "named-locks.shutdown-grace=0s")
        .withUserConfiguration(*beans)

fun NamedLockRegistry.held(): List<String> = query().held().map { it.name() }

package io.namedlocks.spring.internal.declared;

import io.namedlocks.spi.LockNames;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.Assert;

/** Reads an annotation's attributes as the application means them. A bad one is a {@link StoreSetupException}. */
final class AnnotationValues {
    private final ConfigurableBeanFactory beans;
    private final Environment environment;

    AnnotationValues(ConfigurableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    boolean isAsync(Method method, Class<?> beanType) {
        return (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                        || AnnotatedElementUtils.hasAnnotation(beanType, Async.class))
                && beans.containsLocalBean(TaskManagementConfigUtils.ASYNC_ANNOTATION_PROCESSOR_BEAN_NAME);
    }

    @Nullable
    Duration duration(String option, String written) {
        String text = resolve(option, written).strip();
        if (text.isEmpty()) {
            return null;
        } else if (text.equalsIgnoreCase("forever")) {
            return DeclaredLock.FOREVER;
        }
        try {
            Duration duration = DurationStyle.detectAndParse(text);
            Assert.isTrue(duration.compareTo(Duration.ZERO) > 0, "not positive");
            return duration;
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its " + option + " " + LockNames.quote(text) + " is not a positive duration.",
                    "Write it as 500ms, 5s, PT5S or forever."
                            + (option.equals("timeout") ? " Not to wait at all, set ifAvailable = true." : ""),
                    failure);
        }
    }

    @Nullable
    Integer number(String option, String written, int least) {
        if (written.isEmpty()) {
            return null;
        }
        String text = resolve(option, written).strip();
        try {
            int number = Integer.parseInt(text);
            Assert.isTrue(number >= least, "too small");
            return number;
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its " + option + " " + LockNames.quote(text) + " is not a whole number of at least " + least + ".",
                    "Write a number, or a ${property} that holds one. It is read once, so it can't depend on the arguments.",
                    failure);
        }
    }

    String resolve(String option, String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its " + option + " needs a property that is not set: " + failure.getMessage(),
                    "Set the property or give it a default, as in ${key:default}. An argument is written #{#id}.",
                    failure);
        }
    }
}

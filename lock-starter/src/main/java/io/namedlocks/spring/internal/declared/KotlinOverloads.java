package io.namedlocks.spring.internal.declared;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.springframework.core.KotlinDetector;
import org.springframework.core.KotlinReflectionParameterNameDiscoverer;

/**
 * The methods that {@code @JvmOverloads} generates. They have a copy of the function's annotations and are final, but need no
 * advice: they call the function itself, through the proxy.
 */
final class KotlinOverloads {
    private KotlinOverloads() {}

    static boolean isGenerated(Method method) {
        return Modifier.isFinal(method.getModifiers())
                && KotlinDetector.isKotlinType(method.getDeclaringClass())
                && KotlinDetector.isKotlinReflectPresent()
                && Arrays.stream(method.getDeclaringClass().getDeclaredMethods())
                        .anyMatch(other -> other.getName().equals(method.getName() + "$default"))
                // Only a function that the user wrote is known to Kotlin's reflection.
                && new KotlinReflectionParameterNameDiscoverer().getParameterNames(method) == null;
    }
}

package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.web.LockProblems;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.MessageSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.support.RequestContextUtils;
import reactor.core.publisher.Mono;

/** Sends {@link LockProblems} for the lock exceptions that none of a web application's own handlers has taken. */
@AutoConfiguration(beforeName = "org.springframework.boot.webflux.autoconfigure.error.ErrorWebFluxAutoConfiguration")
public final class LockProblemsAutoConfiguration {
    LockProblemsAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DispatcherServlet.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class MvcConfiguration {
        /** It has no order, and is registered after the application's beans, so it is asked last. */
        @Bean
        HandlerExceptionResolver lockProblemResolver(
                ObjectProvider<RequestMappingHandlerAdapter> adapters, MessageSource messages) {
            return (request, response, handler, failure) -> {
                RequestMappingHandlerAdapter adapter =
                        adapters.orderedStream().findFirst().orElse(null);
                ErrorResponse problem = response.isCommitted()
                        ? null
                        : LockProblems.responseTo(failure).orElse(null);
                if (problem == null || adapter == null) {
                    return null;
                }
                try {
                    ServerResponse.status(problem.getStatusCode())
                            .headers(headers -> headers.addAll(problem.getHeaders()))
                            .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                            .body(problem.updateAndGetBody(messages, RequestContextUtils.getLocale(request)))
                            .writeTo(request, response, adapter::getMessageConverters);
                } catch (IOException | ServletException unwritten) {
                    // The client has gone, or the application has no JSON library. The status and the headers are set.
                    LogFactory.getLog(LockProblems.class).debug("The problem response has no body", unwritten);
                }
                return new ModelAndView();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DispatcherHandler.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFluxConfiguration {
        /** Boot's default handler takes every exception. It has the same order, and is registered after this one. */
        @Bean
        @Order(-1)
        @ConditionalOnMissingBean(type = "org.springframework.boot.webflux.error.ErrorWebExceptionHandler")
        WebExceptionHandler lockProblemHandler(ObjectProvider<ServerCodecConfigurer> codecs, MessageSource messages) {
            return (exchange, failure) -> {
                ServerHttpResponse response = exchange.getResponse();
                ErrorResponse problem = response.isCommitted()
                        ? null
                        : LockProblems.responseTo(failure).orElse(null);
                if (problem == null) {
                    return Mono.error(failure);
                }
                response.setStatusCode(problem.getStatusCode());
                response.getHeaders().clearContentHeaders();
                response.getHeaders().putAll(problem.getHeaders());
                Locale locale =
                        Objects.requireNonNullElse(exchange.getLocaleContext().getLocale(), Locale.getDefault());
                return write(
                        problem.updateAndGetBody(messages, locale),
                        response,
                        codecs.getIfUnique(ServerCodecConfigurer::create));
            };
        }

        /** Where the application has replaced Boot's handler, this gets what that one leaves. */
        @Bean
        @ConditionalOnMissingBean(name = "lockProblemHandler")
        WebExceptionHandler lastLockProblemHandler(
                ObjectProvider<ServerCodecConfigurer> codecs, MessageSource messages) {
            return lockProblemHandler(codecs, messages);
        }

        @SuppressWarnings("unchecked") // The writer has said that it takes the type.
        private static Mono<Void> write(ProblemDetail body, ServerHttpResponse response, ServerCodecConfigurer codecs) {
            ResolvableType type = ResolvableType.forInstance(body);
            return codecs.getWriters().stream()
                    .filter(writer -> writer.canWrite(type, MediaType.APPLICATION_PROBLEM_JSON))
                    .findFirst()
                    .map(writer -> ((HttpMessageWriter<ProblemDetail>) writer)
                            .write(Mono.just(body), type, MediaType.APPLICATION_PROBLEM_JSON, response, Map.of()))
                    .orElseGet(response::setComplete);
        }
    }
}

package io.namedlocks.spring.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLocksDisabledException;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.ProvisionalLockException;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.spring.autoconfigure.LockProblemsAutoConfiguration;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.codec.autoconfigure.CodecsAutoConfiguration;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.HttpHandlerAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.WebFluxAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.error.ErrorWebFluxAutoConfiguration;
import org.springframework.boot.webflux.error.ErrorWebExceptionHandler;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.MessageSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.StaticMessageSource;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** On a real server, once with Spring MVC and once with WebFlux. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class LockProblemsTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final MemoryServer STORE = new MemoryServer(new SystemScheduler("store-clock"));
    private static ConfigurableApplicationContext shared;

    @Parameter
    WebApplicationType stack;

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        NamedLocksAutoConfiguration.class,
        LockProblemsAutoConfiguration.class,
        JacksonAutoConfiguration.class,
        TomcatServletWebServerAutoConfiguration.class,
        DispatcherServletAutoConfiguration.class,
        WebMvcAutoConfiguration.class,
        HttpMessageConvertersAutoConfiguration.class,
        ErrorMvcAutoConfiguration.class,
        TomcatReactiveWebServerAutoConfiguration.class,
        HttpHandlerAutoConfiguration.class,
        WebFluxAutoConfiguration.class,
        CodecsAutoConfiguration.class,
        ErrorWebFluxAutoConfiguration.class
    })
    static class Shop {
        @Bean
        LockStore store() {
            return STORE.connect();
        }

        @Bean
        MessageSource messageSource() {
            StaticMessageSource messages = new StaticMessageSource();
            messages.addMessage("problemDetail.io.namedlocks.LockTimeoutException", Locale.GERMAN, "Bitte warten.");
            return messages;
        }
    }

    @BeforeParameterizedClassInvocation
    static void startShared(WebApplicationType stack) {
        shared = start(stack);
    }

    @AfterParameterizedClassInvocation
    static void stopShared() {
        shared.close();
    }

    static List<Arguments> failures() {
        DocumentLock lock =
                new DocumentLock("secret", List.of(LockHolder.user("secret")), "secret", Instant.EPOCH, null, false, 0);
        return List.of(
                arguments(new LockTimeoutException("secret"), 503, "lock-timeout", true),
                arguments(new LockStoreException("secret"), 503, "lock-store-unavailable", true),
                arguments(
                        new ProvisionalLockException(lock, new LockStoreException("secret")),
                        503,
                        "lock-store-unavailable",
                        true),
                arguments(new LockAbortedException("secret", null), 503, "lock-aborted", true),
                arguments(new LockUnavailableException("secret"), 409, "lock-unavailable", false),
                arguments(new DeadlockException("secret", List.of()), 409, "deadlock", true),
                arguments(new LockLostException("secret", LockLostException.Reason.EVICTED), 409, "lock-lost", true),
                arguments(new DocumentChangedException("secret", 1, 2), 409, "document-changed", false),
                arguments(
                        new NotHolderException("secret", LockUser.of("secret"), lock),
                        423,
                        "document-not-held",
                        false));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aLockExceptionIsAProblemThatNamesNobodyEvenIfWrapped(
            RuntimeException failure, int status, String code, boolean retry) throws Exception {
        Orders.FAILURE.set(failure);
        for (String path : List.of("/fail", "/wrapped")) {
            HttpResponse<String> response = get(shared, path);
            assertProblem(response, status, code);
            assertThat(response.headers().allValues("Retry-After")).isEqualTo(retry ? List.of("1") : List.of());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "wait, 503, lock-timeout",
        "future, 503, lock-timeout",
        "mono, 503, lock-timeout",
        "events, 503, lock-timeout",
        "skip, 409, lock-unavailable",
        "void, 409, lock-unavailable",
        "void-future, 409, lock-unavailable",
        "void-mono, 409, lock-unavailable"
    })
    void aLockThatAnotherNodeHoldsIsAProblem(String path, int status, String code) throws Exception {
        try (NamedLockRegistry other = NamedLockRegistry.builder()
                .store(STORE.connect())
                .namespace("shop")
                .nodeName("secret")
                .build()) {
            other.request("order:7")
                    .owner("secret")
                    .run(lock -> assertProblem(get(shared, "/" + path + "/7"), status, code));
            assertThat(get(shared, "/skip/8").body()).isEqualTo("paid");
        }
    }

    @Test
    void theApplicationsMessagesReplaceTheText() throws Exception {
        Orders.FAILURE.set(new LockTimeoutException("secret"));
        assertThat(get(shared, "/fail", "Accept-Language", "de").body()).contains("Bitte warten.");
    }

    @Test
    void aClientThatAsksForAnotherFormatStillGetsTheStatus() throws Exception {
        Orders.FAILURE.set(new LockTimeoutException("secret"));
        assertProblem(get(shared, "/fail", "Accept", "text/html"), 503, "lock-timeout");
    }

    @Test
    void aMistakeInTheApplicationStaysAServerError() throws Exception {
        for (RuntimeException mistake : List.of(
                new StoreSetupException("secret", "secret"),
                new DocumentLocksDisabledException(),
                new IllegalStateException("secret"))) {
            Orders.FAILURE.set(mistake);
            assertThat(get(shared, "/fail").statusCode()).isEqualTo(500);
        }
    }

    @ResponseStatus(HttpStatus.GONE)
    static class Gone extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Gone(Throwable cause) {
            super(cause);
        }
    }

    @Test
    void aWrapperWithAStatusOfItsOwnWins() throws Exception {
        LockTimeoutException cause = new LockTimeoutException("secret");
        for (RuntimeException wrapper :
                List.of(new Gone(cause), new ResponseStatusException(HttpStatus.GONE, null, cause))) {
            Orders.FAILURE.set(wrapper);
            assertThat(get(shared, "/fail").statusCode()).isEqualTo(410);
        }
    }

    /** Handlers with no order, of the kinds that come after a controller advice. */
    static class LowLevelHandlers {
        @Bean
        HandlerExceptionResolver mvc() {
            return (request, response, handler, failure) -> {
                if (!(failure instanceof DeadlockException)) {
                    return null;
                }
                response.setStatus(410);
                return new ModelAndView();
            };
        }

        @Bean
        ErrorWebExceptionHandler webFlux() {
            return (exchange, failure) -> failure instanceof DeadlockException
                    ? Mono.fromRunnable(() -> exchange.getResponse().setStatusCode(HttpStatus.GONE))
                    : Mono.error(failure);
        }
    }

    @Test
    void theApplicationsOwnHandlersWinAndLeaveTheRest() throws Exception {
        try (ConfigurableApplicationContext own = start(stack, OwnHandlers.Duplicates.class, LowLevelHandlers.class)) {
            Orders.FAILURE.set(new LockUnavailableException("secret"));
            assertThat(get(own, "/fail").statusCode()).isEqualTo(429);
            assertThat(get(own, "/wrapped").statusCode()).isEqualTo(429);
            Orders.FAILURE.set(new DeadlockException("secret", List.of()));
            assertThat(get(own, "/fail").statusCode()).isEqualTo(410);
            Orders.FAILURE.set(new LockTimeoutException("secret"));
            assertProblem(get(own, "/fail"), 503, "lock-timeout");
        }
    }

    @Test
    void aHandlerOfEveryExceptionCanAskForTheProblem() throws Exception {
        try (ConfigurableApplicationContext own = start(stack, OwnHandlers.CatchAll.class)) {
            Orders.FAILURE.set(new LockTimeoutException("secret"));
            assertProblem(get(own, "/fail"), 503, "lock-timeout");
            Orders.FAILURE.set(new IllegalStateException("secret"));
            assertThat(get(own, "/fail").body()).contains("Sorry.");
        }
    }

    private static void assertProblem(HttpResponse<String> response, int status, String code) {
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(response.headers() + response.body()).doesNotContain("secret", "order:", "Exception");
        JsonNode body = JsonMapper.shared().readTree(response.body());
        assertThat(body.get("status").asInt()).isEqualTo(status);
        assertThat(body.get("code").asString()).isEqualTo(code);
        assertThat(body.get("detail").asString()).isNotBlank();
    }

    private static ConfigurableApplicationContext start(WebApplicationType stack, Class<?>... more) {
        return new SpringApplicationBuilder(Shop.class, Orders.class)
                .sources(more)
                .web(stack)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "named-locks.namespace=shop")
                .run();
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext application, String path, String... headers)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + path))
                .timeout(Apps.PATIENCE);
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}

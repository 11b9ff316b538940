package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The listener's recipe, on a broker in this JVM. */
class DepositsTest {
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final ActiveMQConnectionFactory broker =
            new ActiveMQConnectionFactory("vm://deposits?broker.persistent=false&broker.useJmx=false");

    @EnableJms
    @EnableTransactionManagement
    static class Listening {}

    @Test
    void eachDepositCountsOnceDespiteDuplicatesAndTimeOuts() {
        broker.getRedeliveryPolicy().setMaximumRedeliveries(-1);
        broker.getRedeliveryPolicy().setInitialRedeliveryDelay(10);
        broker.getRedeliveryPolicy().setRedeliveryDelay(10);
        Apps.runner(Listening.class, Databases.Notes.class, Deposits.class)
                .withPropertyValues("named-locks.timeout=100ms")
                .withBean("jmsListenerContainerFactory", DefaultJmsListenerContainerFactory.class, this::listeners)
                .run(context -> {
                    JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
                    jdbc.execute("""
                            CREATE TABLE deposit (id VARCHAR(64) PRIMARY KEY);
                            CREATE TABLE account (id BIGINT PRIMARY KEY, cents BIGINT NOT NULL);
                            INSERT INTO account VALUES (1, 0)""");
                    HeldLock busy = Apps.occupy(context.getBean(NamedLockRegistry.class), "account:1");
                    for (int i = 0; i < 40; i++) {
                        send("deposit-" + i / 2);
                    }
                    Apps.eventually(() -> !failures.isEmpty());
                    busy.close();
                    Apps.eventually(() -> new JmsTemplate(broker)
                            .browse(
                                    "deposits",
                                    (session, queue) -> !queue.getEnumeration().hasMoreElements()));
                    assertThat(jdbc.queryForObject("SELECT cents FROM account", Long.class))
                            .isEqualTo(100);
                    assertThat(failures)
                            .allSatisfy(failure -> assertThat(failure).hasCauseInstanceOf(LockTimeoutException.class));
                });
    }

    private DefaultJmsListenerContainerFactory listeners() {
        DefaultJmsListenerContainerFactory factory = new DefaultJmsListenerContainerFactory();
        factory.setConnectionFactory(broker);
        factory.setSessionTransacted(true);
        factory.setReceiveTimeout(50L);
        factory.setErrorHandler(failures::add);
        return factory;
    }

    private void send(String depositId) {
        new JmsTemplate(broker).convertAndSend("deposits", "5", message -> {
            message.setLongProperty("account", 1);
            message.setStringProperty("depositId", depositId);
            return message;
        });
    }
}

package io.namedlocks.spring.jpa;

import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.autoconfigure.DocumentLocksAutoConfiguration;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceContext;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** An application with Boot's default pool and open-in-view, whose callers do what ordinary code does before they lock. */
@ImportAutoConfiguration({
    AopAutoConfiguration.class,
    DataSourceAutoConfiguration.class,
    NamedLocksAutoConfiguration.class,
    DocumentLocksAutoConfiguration.class,
    TomcatServletWebServerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class
})
@EnableTransactionManagement
@Import({Bank.Accounts.class, Bank.Teller.class, Bank.Counter.class})
class Bank implements WebMvcConfigurer {

    @Autowired
    ObjectProvider<EntityManagerFactory> factory;

    @Bean
    static LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(dataSource);
        factory.setManagedTypes(PersistenceManagedTypes.of(Account.class.getName()));
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create-only"));
        return factory;
    }

    @Bean
    static JpaTransactionManager transactionManager(EntityManagerFactory factory) {
        return new JpaTransactionManager(factory);
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        var openInView = new OpenEntityManagerInViewInterceptor();
        openInView.setEntityManagerFactory(factory.getObject());
        registry.addWebRequestInterceptor(openInView);
    }

    static class Accounts {
        @PersistenceContext
        EntityManager entities;

        @Transactional(readOnly = true)
        long balance(long id) {
            return entities.find(Account.class, id).balance;
        }

        @NamedLock("account:#{#id}")
        @Transactional
        void credit(long id) {
            entities.find(Account.class, id).balance++;
        }

        @NamedLock("account:#{#id}")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void creditApart(long id) {
            entities.find(Account.class, id).balance++;
        }

        @NamedLock(name = "printer", staleReadsOk = true)
        void print() {}
    }

    static class Teller {
        @Transactional(isolation = Isolation.READ_COMMITTED)
        void readCommitted(Runnable work) {
            work.run();
        }

        @Transactional(isolation = Isolation.REPEATABLE_READ)
        void repeatableRead(Runnable work) {
            work.run();
        }

        @Transactional
        void byDefault(Runnable work) {
            work.run();
        }
    }

    @RestController
    static class Counter {
        @Autowired
        Accounts accounts;

        @Autowired
        Teller teller;

        @PostMapping("/{way}")
        void credit(@PathVariable String way) {
            Runnable readAndCredit = () -> {
                accounts.balance(1);
                accounts.credit(1);
            };
            switch (way) {
                case "in-view" -> readAndCredit.run();
                case "read-committed" -> teller.readCommitted(readAndCredit);
                case "repeatable-read" -> teller.repeatableRead(readAndCredit);
                default -> accounts.credit(1);
            }
        }

        @ExceptionHandler
        @ResponseStatus(HttpStatus.CONFLICT)
        String failed(RuntimeException failure) {
            return failure.toString();
        }
    }
}

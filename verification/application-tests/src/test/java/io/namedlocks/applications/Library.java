package io.namedlocks.applications;

import java.util.List;

/** What an application may have beside the starter. */
enum Library {
    ACTUATOR("spring-boot-actuator", "org.springframework.boot:spring-boot-starter-actuator"),
    ASPECTJ("aspectjweaver", "org.springframework.boot:spring-boot-starter-aspectj"),
    JDBC(
            "spring-jdbc",
            "org.springframework.boot:spring-boot-starter-jdbc",
            "org.postgresql:postgresql",
            "org.mariadb.jdbc:mariadb-java-client"),
    JPA("hibernate-core", "org.springframework.boot:spring-boot-starter-data-jpa"),
    REACTOR("reactor-core", "io.projectreactor:reactor-core"),
    REDIS("lettuce-core", "org.springframework.boot:spring-boot-starter-data-redis"),
    SECURITY("spring-security-core", "org.springframework.boot:spring-boot-starter-security"),
    /** Comes with JDBC and Redis. */
    TRANSACTIONS("spring-tx");

    /** The jar that shows it to be there. */
    final String jar;

    final String dependencies;

    Library(String jar, String... coordinates) {
        this.jar = jar;
        this.dependencies = String.join(
                "",
                List.of(coordinates).stream()
                        .map(each -> "<dependency><groupId>" + each.replace(":", "</groupId><artifactId>")
                                + "</artifactId></dependency>")
                        .toList());
    }
}

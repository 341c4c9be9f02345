<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <!-- The class path of an application that uses Java's frameworks. It has no parent, whose versions would replace their own. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skiff</groupId>
  <artifactId>frameworks-classpath</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <mdep.outputFile>../../target/frameworks.classpath</mdep.outputFile>
  </properties>

  <dependencies>
    <dependency><groupId>org.hibernate.orm</groupId><artifactId>hibernate-core</artifactId><version>7.4.17.Final</version></dependency>
    <dependency><groupId>org.flywaydb</groupId><artifactId>flyway-core</artifactId><version>12.11.0</version></dependency>
    <dependency><groupId>org.liquibase</groupId><artifactId>liquibase-core</artifactId><version>4.33.0</version></dependency>
    <dependency><groupId>org.springframework.data</groupId><artifactId>spring-data-jdbc</artifactId><version>4.1.3</version></dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <!-- The class path of a Spark job with the connector of Paimon, whose one jar has all it needs. It has no parent, whose versions would replace Spark's own. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skiff</groupId>
  <artifactId>spark-paimon-classpath</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <mdep.outputFile>../../target/spark-paimon.classpath</mdep.outputFile>
  </properties>

  <dependencies>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><version>4.0.2</version></dependency>
    <dependency>
      <groupId>org.apache.paimon</groupId><artifactId>paimon-spark-4.0_2.13</artifactId><version>2.1.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>

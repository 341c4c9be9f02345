<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <!-- The class path of a one-node HDFS. It has no parent, whose versions would replace Hadoop's own. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skiff</groupId>
  <artifactId>hdfs-classpath</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <mdep.outputFile>../../target/hdfs.classpath</mdep.outputFile>
  </properties>

  <dependencies>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-api</artifactId><version>3.5.0</version></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-runtime</artifactId><version>3.5.0</version></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-minicluster</artifactId><version>3.5.0</version></dependency>
  </dependencies>
</project>

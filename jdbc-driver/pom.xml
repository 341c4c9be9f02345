<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skiff</groupId>
    <artifactId>skiff</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>jdbc-driver</artifactId>
  <description>The JDBC driver and the shell.</description>

  <dependencies>
    <dependency>
      <groupId>dev.skiff</groupId>
      <artifactId>calcite-adapter</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- Only Calcite's own JDBC schemas use this. -->
        <exclusion><groupId>org.apache.commons</groupId><artifactId>commons-dbcp2</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-jni</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit5</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- These tests run before the self-contained jar is built. -->
            <skiff.plain>true</skiff.plain>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- The helpers that tck-tests shares. Maven resolves this jar even with -Dmaven.test.skip, so it is never skipped. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <includes>
                <include>dev/skiff/tck/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/skiff-jdbc.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- ORC's Brotli codec brings native code for the build machine alone. -->
                  <exclude>com.aayushatharva.brotli4j:*</exclude>
                </excludes>
              </artifactSet>
              <!-- Hadoop keeps its names, because other people's file systems extend its classes.
                   So do the libraries with native code, whose symbols hold the Java package's name. -->
              <relocations>
                <relocation><pattern>com.ctc.wstx</pattern><shadedPattern>dev.skiff.shaded.com.ctc.wstx</shadedPattern></relocation>
                <relocation><pattern>com.fasterxml</pattern><shadedPattern>dev.skiff.shaded.com.fasterxml</shadedPattern></relocation>
                <relocation>
                  <pattern>com.google</pattern>
                  <shadedPattern>dev.skiff.shaded.com.google</shadedPattern>
                  <!-- Skiff looks for the user's connector to GCS by its name. -->
                  <excludes><exclude>com.google.cloud.**</exclude></excludes>
                </relocation>
                <relocation><pattern>com.jayway</pattern><shadedPattern>dev.skiff.shaded.com.jayway</shadedPattern></relocation>
                <relocation><pattern>com.yahoo</pattern><shadedPattern>dev.skiff.shaded.com.yahoo</shadedPattern></relocation>
                <relocation><pattern>de.siegmar</pattern><shadedPattern>dev.skiff.shaded.de.siegmar</shadedPattern></relocation>
                <relocation><pattern>io.airlift</pattern><shadedPattern>dev.skiff.shaded.io.airlift</shadedPattern></relocation>
                <relocation><pattern>net.minidev</pattern><shadedPattern>dev.skiff.shaded.net.minidev</shadedPattern></relocation>
                <relocation><pattern>org.apache.arrow</pattern><shadedPattern>dev.skiff.shaded.org.apache.arrow</shadedPattern></relocation>
                <relocation><pattern>org.apache.avro</pattern><shadedPattern>dev.skiff.shaded.org.apache.avro</shadedPattern></relocation>
                <relocation>
                  <!-- A tenth of a new JVM's first query; see that class. -->
                  <pattern>org.apache.calcite.rel.metadata.DefaultRelMetadataProvider</pattern>
                  <shadedPattern>dev.skiff.sql.planner.calcite.NoMetadata</shadedPattern>
                </relocation>
                <relocation><pattern>org.apache.calcite</pattern><shadedPattern>dev.skiff.shaded.org.apache.calcite</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons</pattern><shadedPattern>dev.skiff.shaded.org.apache.commons</shadedPattern></relocation>
                <relocation><pattern>org.apache.datasketches</pattern><shadedPattern>dev.skiff.shaded.org.apache.datasketches</shadedPattern></relocation>
                <relocation><pattern>org.apache.orc</pattern><shadedPattern>dev.skiff.shaded.org.apache.orc</shadedPattern></relocation>
                <relocation><pattern>org.apache.parquet</pattern><shadedPattern>dev.skiff.shaded.org.apache.parquet</shadedPattern></relocation>
                <relocation><pattern>org.apache.thrift</pattern><shadedPattern>dev.skiff.shaded.org.apache.thrift</shadedPattern></relocation>
                <relocation><pattern>org.brotli</pattern><shadedPattern>dev.skiff.shaded.org.brotli</shadedPattern></relocation>
                <relocation><pattern>org.checkerframework</pattern><shadedPattern>dev.skiff.shaded.org.checkerframework</shadedPattern></relocation>
                <relocation><pattern>org.codehaus</pattern><shadedPattern>dev.skiff.shaded.org.codehaus</shadedPattern></relocation>
                <relocation><pattern>org.joou</pattern><shadedPattern>dev.skiff.shaded.org.joou</shadedPattern></relocation>
                <relocation><pattern>org.json.simple</pattern><shadedPattern>dev.skiff.shaded.org.json.simple</shadedPattern></relocation>
                <relocation><pattern>org.jspecify</pattern><shadedPattern>dev.skiff.shaded.org.jspecify</shadedPattern></relocation>
                <relocation><pattern>org.apiguardian</pattern><shadedPattern>dev.skiff.shaded.org.apiguardian</shadedPattern></relocation>
                <relocation><pattern>org.locationtech</pattern><shadedPattern>dev.skiff.shaded.org.locationtech</shadedPattern></relocation>
                <relocation><pattern>org.objectweb</pattern><shadedPattern>dev.skiff.shaded.org.objectweb</shadedPattern></relocation>
                <relocation><pattern>org.pentaho</pattern><shadedPattern>dev.skiff.shaded.org.pentaho</shadedPattern></relocation>
                <relocation><pattern>org.roaringbitmap</pattern><shadedPattern>dev.skiff.shaded.org.roaringbitmap</shadedPattern></relocation>
                <relocation><pattern>org.slf4j</pattern><shadedPattern>dev.skiff.shaded.org.slf4j</shadedPattern></relocation>
                <relocation><pattern>org.threeten</pattern><shadedPattern>dev.skiff.shaded.org.threeten</shadedPattern></relocation>
                <relocation><pattern>org.yaml</pattern><shadedPattern>dev.skiff.shaded.org.yaml</shadedPattern></relocation>
                <relocation><pattern>picocli</pattern><shadedPattern>dev.skiff.shaded.picocli</shadedPattern></relocation>
                <relocation><pattern>org.apache.hc</pattern><shadedPattern>dev.skiff.shaded.org.apache.hc</shadedPattern></relocation>
                <relocation><pattern>org.reactivestreams</pattern><shadedPattern>dev.skiff.shaded.org.reactivestreams</shadedPattern></relocation>
                <relocation><pattern>software.amazon</pattern><shadedPattern>dev.skiff.shaded.software.amazon</shadedPattern></relocation>
                <relocation><pattern>shaded.parquet</pattern><shadedPattern>dev.skiff.shaded.shaded.parquet</shadedPattern></relocation>
                <relocation>
                  <pattern>org.jline</pattern>
                  <shadedPattern>dev.skiff.shaded.org.jline</shadedPattern>
                  <excludes><exclude>org.jline.nativ.**</exclude></excludes>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/services/javax.xml.*</exclude>
                    <exclude>META-INF/services/java.time.chrono.Chronology</exclude>
                    <exclude>META-INF/jline/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>javax/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>codegen/**</exclude>
                    <exclude>**/*.proto</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- The schema adapter is of no use with a relocated Calcite. -->
                  <artifact>dev.skiff:calcite-adapter</artifact>
                  <excludes>
                    <exclude>dev/skiff/calcite/**</exclude>
                    <exclude>dev/skiff/sql/adapter/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.apache.calcite*:*</artifact>
                  <excludes>
                    <!-- The jar registers one JDBC driver: ours. -->
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                    <exclude>org/apache/calcite/rel/metadata/DefaultRelMetadataProvider.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <projectName>Skiff</projectName>
                  <addHeader>false</addHeader>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.skiff.shell.Shell</mainClass>
                  <manifestEntries>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

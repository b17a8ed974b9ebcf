<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.oxphp</groupId>
    <artifactId>oxphp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>oxphp-war</artifactId>
  <packaging>war</packaging>
  <description>The ready WAR. It holds no PHP application, and serves the one that its settings name.</description>

  <dependencies>
    <dependency>
      <groupId>dev.oxphp</groupId>
      <artifactId>oxphp-servlet</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>oxphp</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-war-plugin</artifactId>
        <configuration>
          <failOnMissingWebXml>false</failOnMissingWebXml>
          <recompressZippedFiles>false</recompressZippedFiles>
        </configuration>
        <executions>
          <!-- What the jar's war command starts from. The jar has PHP already. -->
          <execution>
            <id>template</id>
            <phase>package</phase>
            <goals>
              <goal>war</goal>
            </goals>
            <configuration>
              <warName>template</warName>
              <primaryArtifact>false</primaryArtifact>
              <packagingExcludes>WEB-INF/lib/oxphp-libphp-*.jar</packagingExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

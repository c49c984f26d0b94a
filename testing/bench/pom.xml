<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.selvedge</groupId>
    <artifactId>selvedge</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>selvedge-bench</artifactId>
  <description>The benchmarks behind docs/benchmarks.md, and the fitting of the ranking's weights.</description>

  <dependencies>
    <dependency>
      <groupId>dev.selvedge</groupId>
      <artifactId>selvedge-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.selvedge</groupId>
      <artifactId>selvedge-testkit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.knuddels</groupId>
      <artifactId>jtokkit</artifactId>
      <version>1.1.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Tells ./dev bench which jars to run with. -->
      <id>launcher</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/classpath</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

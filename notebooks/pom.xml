<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sparkframes</groupId>
    <artifactId>spark-frames-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>notebooks</artifactId>
  <packaging>pom</packaging>
  <description>Example notebooks.</description>

  <dependencies>
    <dependency>
      <groupId>sparkframes</groupId>
      <artifactId>spark-frames</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

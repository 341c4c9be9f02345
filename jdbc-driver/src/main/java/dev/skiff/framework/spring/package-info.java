/** The dialect of Spring Data JDBC, which {@code META-INF/spring.factories} offers. */
package dev.skiff.framework.spring;

/** Hibernate's dialect, which {@code SkiffDialectResolver} offers. */
package dev.skiff.framework.hibernate;

/** Flyway's database type. {@code SkiffTable} has the lock that lets one process migrate at a time. */
package dev.skiff.framework.flyway;

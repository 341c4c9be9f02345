/** Liquibase's database, with its lock, and the SQL of the changes that Liquibase would spell otherwise. */
package dev.skiff.framework.liquibase;

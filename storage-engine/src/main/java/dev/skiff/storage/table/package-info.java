/** A table as its users see it: what can be read of it, its system tables, and the changes that can be made to it. */
package dev.skiff.storage.table;

/** Data types, the layout in which each is held in memory, and the Java objects that stand for single values. */
package dev.skiff.storage.type;

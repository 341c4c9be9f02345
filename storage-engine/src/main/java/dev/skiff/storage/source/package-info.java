/** What a query engine sees of anything that can be read: a relation, planned into splits that yield batches. */
package dev.skiff.storage.source;

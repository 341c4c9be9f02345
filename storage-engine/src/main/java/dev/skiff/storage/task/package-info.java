/** What a piece of work runs with: threads, a memory budget, cancellation, and the switches of the fast paths. */
package dev.skiff.storage.task;

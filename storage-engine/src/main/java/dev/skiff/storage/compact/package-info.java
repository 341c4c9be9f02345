/**
 * Rewrites a bucket's files into fewer or better ones without changing its rows, and writes the changelog and deletion
 * vectors that go with that. It returns file changes and publishes nothing.
 */
package dev.skiff.storage.compact;

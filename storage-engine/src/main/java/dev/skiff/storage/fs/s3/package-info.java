/**
 * S3, and the stores that speak its protocol, through the AWS SDK. {@code Provider} is the table of what sets them apart.
 * {@code S3Properties} and {@code S3Settings} lead from a connection's properties to a client, {@code Requests} retries and
 * explains failures, and {@code S3FileIo} is the file system. A commit is a PUT that {@code ConditionalWrites} has proved
 * the store to refuse if the name is taken.
 */
package dev.skiff.storage.fs.s3;

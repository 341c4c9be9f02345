/** S3, and the stores that speak its protocol, through the AWS SDK. A commit is a PUT with {@code If-None-Match: *}. */
package dev.skiff.storage.fs.s3;

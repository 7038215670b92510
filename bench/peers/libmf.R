# Fits LIBMF from memory in the fewest passes that reach an error. Usage: TRAIN TEST THREADS RMSE
library(recosystem)

args <- commandArgs(trailingOnly = TRUE)
read <- function(path) scan(path, list(user = 0L, item = 0L, rating = 0), flush = TRUE, quiet = TRUE)
train <- read(args[1])
test <- read(args[2])
rows <- data_memory(train$user, train$item, train$rating, index1 = TRUE)
set.seed(1)
model <- Reco()

fit <- function(passes) {
  options <- list(dim = 32, costp_l2 = 0.05, costq_l2 = 0.05, nthread = as.integer(args[3]), niter = passes,
                  verbose = FALSE)
  system.time(model$train(rows, out_model = NULL, opts = options))[["elapsed"]]
}

for (passes in c(8, 10, 12, 14, 16, 20)) {
  seconds <- fit(passes)
  predicted <- model$predict(data_memory(test$user, test$item, index1 = TRUE), out_memory())
  predicted <- pmin(pmax(predicted, min(train$rating)), max(train$rating))
  rmse <- sqrt(mean((predicted - test$rating)^2))
  if (rmse <= as.numeric(args[4])) break
}
cat(sprintf('{"seconds": %f, "rmse": %f}\n', min(seconds, fit(passes), fit(passes)), rmse))

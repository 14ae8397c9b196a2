# Prints the median seconds that flexsurv takes for the seven models on the arm in a CSV file.
suppressMessages(library(flexsurv))
arm <- read.csv(commandArgs(TRUE)[1])
models <- c("exp", "weibull", "gamma", "gompertz", "llogis", "lnorm", "gengamma")
seven <- function() for (model in models) flexsurvreg(Surv(time, event) ~ 1, data = arm, dist = model)
seven()
cat(median(replicate(9, system.time(seven())[["elapsed"]])))

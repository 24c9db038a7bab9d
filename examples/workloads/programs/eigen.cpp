/* Eigen's matrix product and Cholesky solver: a regularised least-squares fit. */
#include "harness.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

using Eigen::Map;
using Eigen::MatrixXf;
using Eigen::VectorXf;

KERNEL static VectorXf fit(const MatrixXf &samples, const VectorXf &targets)
{
    MatrixXf gram = samples.transpose() * samples;
    gram.diagonal().array() += 1;
    return gram.llt().solve(samples.transpose() * targets);
}

int main()
{
    int rows = harness_size(144);
    int columns = harness_size(80);
    MatrixXf samples = Map<const MatrixXf>(harness_input(rows * columns), rows, columns);
    VectorXf targets = Map<const VectorXf>(harness_input(rows), rows);

    VectorXf weights = fit(samples, targets);
    return harness_report(weights.data(), columns);
}

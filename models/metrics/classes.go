package metrics

import (
	"math"
	"slices"
)

// Scores measures predicted classes. With two classes, all but Accuracy and LogLoss are about the positive one;
// with more, they are means over the classes that occur.
type Scores struct{ Accuracy, AUC, LogLoss, Precision, Recall, F1 float64 }

// leastProbability keeps the loss of a confident mistake finite.
const leastProbability = 1e-15

// Classification compares probabilities with the true classes. A true class below zero is one that the model
// does not know, and so always a mistake.
func Classification(truth []int32, probabilities func(row int) []float64, positive int32) Scores {
	var scores Scores
	classes := len(probabilities(0))
	actual, predicted, right := make([]float64, classes), make([]float64, classes), make([]float64, classes)
	for row, class := range truth {
		p := probabilities(row)
		guess, given := slices.Index(p, slices.Max(p)), 0.0
		predicted[max(guess, 0)]++
		if class >= 0 {
			actual[class]++
			given = p[class]
		}
		if class >= 0 && int32(guess) == class {
			right[class]++
			scores.Accuracy++
		}
		scores.LogLoss -= math.Log(max(given, leastProbability))
	}
	counted := 0.0
	for class := range int32(classes) {
		if (classes == 2 && class != positive) || actual[class] == 0 {
			continue
		}
		counted++
		scores.AUC += aucOf(class, truth, probabilities)
		scores.Precision += right[class] / max(predicted[class], 1)
		scores.Recall += right[class] / actual[class]
		scores.F1 += 2 * right[class] / (actual[class] + predicted[class])
	}
	n := float64(len(truth))
	return Scores{
		scores.Accuracy / n, scores.AUC / counted, scores.LogLoss / n,
		scores.Precision / counted, scores.Recall / counted, scores.F1 / counted,
	}
}

func aucOf(class int32, truth []int32, probabilities func(row int) []float64) float64 {
	var positives, negatives []float64
	for row, actual := range truth {
		if p := probabilities(row)[class]; actual == class {
			positives = append(positives, p)
		} else {
			negatives = append(negatives, p)
		}
	}
	return AUC(positives, negatives)
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"sync"

	"github.com/fmsql/fmsql/sqlext"
	"github.com/jmoiron/sqlx"
)

type service struct {
	db *sqlx.DB
	// training keeps a rating from slipping in between a training's read and its write. Readers never take it.
	training sync.Mutex
}

type pick struct {
	Movie int64   `db:"movie_id" json:"movie"`
	Title string  `json:"title"`
	Stars float64 `json:"stars"`
	Basis string  `json:"basis"`
}

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /users/{user}/recommendations", s.recommend)
	mux.HandleFunc("PUT /users/{user}/ratings/{movie}", s.rate)
	return mux
}

// retrain replaces the model in one step. Requests go on with the old one until then.
func (s *service) retrain(ctx context.Context) error {
	s.training.Lock()
	defer s.training.Unlock()
	_, err := s.db.ExecContext(ctx, "SELECT fm_train('taste', 'ratings', 'rating')")
	return err
}

func (s *service) recommend(w http.ResponseWriter, r *http.Request) {
	picks := []pick{}
	err := s.db.SelectContext(r.Context(), &picks, `
		SELECT m.movie_id, m.title, round(r.prediction, 1) AS stars, r.basis
		FROM ml_recommend('taste', ?) AS r JOIN movies AS m ON m.movie_id = r.item
		ORDER BY r.rank LIMIT 10`, r.PathValue("user"))
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(picks); err != nil {
		log.Print(err)
	}
}

func (s *service) rate(w http.ResponseWriter, r *http.Request) {
	user, userErr := strconv.Atoi(r.PathValue("user"))
	movie, movieErr := strconv.Atoi(r.PathValue("movie"))
	stars, _ := strconv.Atoi(r.FormValue("stars"))
	if userErr != nil || movieErr != nil || stars < 1 || stars > 5 {
		http.Error(w, "the user and the movie are numbers, and stars is 1 to 5", http.StatusBadRequest)
		return
	}
	if err := s.addRating(r.Context(), user, movie, stars); err != nil {
		fail(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

// addRating changes the table and the model in one transaction.
func (s *service) addRating(ctx context.Context, user, movie, stars int) error {
	s.training.Lock()
	defer s.training.Unlock()
	tx, err := s.db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	source := fmt.Sprintf("SELECT * FROM ratings WHERE user_id = %d AND movie_id = %d", user, movie)
	_, err = tx.ExecContext(ctx, `
		DELETE FROM ratings WHERE user_id = ? AND movie_id = ?;
		INSERT INTO ratings(user_id, movie_id, rating, rated_at) VALUES (?, ?, ?, unixepoch());
		SELECT ml_update('taste', ?)`,
		user, movie, user, movie, stars, source)
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func fail(w http.ResponseWriter, err error) {
	log.Print(err)
	status := http.StatusInternalServerError
	if errors.Is(err, sqlext.ErrNoModel) || errors.Is(err, sqlext.ErrBusy) {
		status = http.StatusServiceUnavailable
	}
	http.Error(w, http.StatusText(status), status)
}
